//! The attribute's verdicts on the table that text and serde are also held to.

use super::{errors, expand};

const FUNCTION: &str = "fn f() -> Option<()> { None }";

macro_rules! configs {
    (
        valid { $(($($valid:tt)*) $table:literal => $waits:expr;)* }
        invalid { $(($($invalid:tt)*) $bad_table:literal => $field:literal, $cause:literal;)* }
    ) => {
        #[test]
        fn valid_configs_give_no_error() {
            $(assert_eq!(errors(expand(stringify!($($valid)*), FUNCTION)), [""; 0]);)*
        }

        #[test]
        fn each_invalid_config_gives_one_error_that_names_the_field() {$(
            let found = errors(expand(stringify!($($invalid)*), FUNCTION));
            let is_right = |error: &String| error.contains(concat!("`", $field, "`")) && error.contains($cause);
            assert!(matches!(&found[..], [only] if is_right(only)), "{}: {found:?}", $bad_table);
        )*}
    };
}

include!("../../../tests/data/configs.rs");
