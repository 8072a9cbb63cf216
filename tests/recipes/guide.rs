//! The steps of the guide, each below its setup as a reader would have it. They hold their own tests.

recipe!("Setting up");

macro_rules! steps {
    ($($module:ident: $($heading:literal),+;)+) => {$(
        mod $module {
            use super::*;

            $(recipe!($heading);)+
        }
    )+};
}

steps! {
    bare: "Try again";
    errors: "Choose the errors";
    waits: "Choose the waits";
    logs: "Log each retry";
    time: "Limit the time";
    config: "Read the settings from a config";
    repeats: "Make the body safe to repeat", "Test it";
}
