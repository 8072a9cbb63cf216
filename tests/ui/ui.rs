//! Compile errors, as `cargo check` shows them. Record changes with `TRYBUILD=overwrite`.

#[test]
fn worded_by_us() {
    trybuild::TestCases::new().compile_fail("ours/*.rs");
}

#[test]
#[rustversion::attr(not(stable(1.95)), ignore = "recorded with Rust 1.95")]
fn worded_by_rustc() {
    trybuild::TestCases::new().compile_fail("rustc/*.rs");
}
