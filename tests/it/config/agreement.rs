//! The attribute's refusals of the same table are checked in `retry-macros`.

use reattempt::test_util::VirtualTime;
use reattempt::{Policy, retry};

use crate::support::ms;

/// Ends the endless rows.
const LAST_ATTEMPT: u32 = 8;

#[retry(policy = policy, attempt = n)]
fn configured(policy: &Policy) -> Option<()> {
    (n == LAST_ATTEMPT).then_some(())
}

macro_rules! configs {
    (
        valid { $(($($valid:tt)*) $table:literal => $waits:expr;)* }
        invalid { $(($($invalid:tt)*) $bad_table:literal => $field:literal, $cause:literal;)* }
    ) => {
        #[test]
        fn all_three_give_the_same_waits() {$({
            #[retry(attempt = n, $($valid)*)]
            fn written() -> Option<()> {
                (n == LAST_ATTEMPT).then_some(())
            }

            let text = stringify!($($valid)*);
            let policy: Policy = text.parse().expect(text);
            assert_eq!(serde_json::from_str::<Policy>($table).expect($table), policy);
            for call in [&written as &dyn Fn() -> _, &|| configured(&policy)] {
                let time = VirtualTime::start();
                call();
                assert_eq!(time.waits(), $waits.map(ms), "{text}");
            }
        })*}

        #[test]
        fn text_and_serde_blame_the_same_field() {$(
            let error = stringify!($($invalid)*).parse::<Policy>().expect_err($bad_table);
            assert_eq!(error.field(), Some($field), "{error}");
            let from_table = serde_json::from_str::<Policy>($bad_table).expect_err($bad_table);
            for message in [error.to_string(), from_table.to_string()] {
                assert!(message.contains(concat!("`", $field, "`")) && message.contains($cause), "{message}");
            }
        )*}
    };
}

include!("../../data/configs.rs");
