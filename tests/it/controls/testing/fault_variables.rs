//! The variables that inject faults are read once for a process, so each test starts one.

use std::env;
use std::process::Command;

use reattempt::test_util::VirtualTime;
use reattempt::{Budget, retry, retrying};

use crate::support::{budget_without_refill, run};

const LOSE: &str = "REATTEMPT_LOSE_FIRST_SUCCESS";
const INTERRUPT: &str = "REATTEMPT_INTERRUPT";

struct Counter<A, B>(u32, std::marker::PhantomData<(A, B)>);

const NEXT_LINE: u32 = line!() + 2;
impl<A, B> Counter<A, B> {
    #[retry]
    fn next(&mut self) -> Option<()> {
        self.0 += 1;
        Some(())
    }
}

const SEND_LINE: u32 = line!() + 1;
#[retry(name = label, budget = budget, max_attempts = 2, on_retry = |_| panic!("no retry"))]
async fn send(label: &str, budget: &Budget, runs: &mut u32) -> Option<()> {
    *runs += 1;
    Some(())
}

const EXPRESSION_LINE: u32 = line!() + 3;
fn expression() -> u32 {
    let mut runs = 0;
    retrying!(|| {
        runs += 1;
        Some(())
    });
    runs
}

/// What the others start. It prints how often each body ran.
#[test]
fn subject() {
    let (mut counter, mut sends) = (Counter::<u8, u8>(0, std::marker::PhantomData), 0);
    std::thread::scope(|scope| scope.spawn(|| counter.next()).join().unwrap());
    let (time, budget) = (VirtualTime::start(), budget_without_refill(10, 1.0));
    (0..3).for_each(|_| _ = budget.record_failure());
    run(send("mail\n.send", &budget, &mut sends));
    assert_eq!((time.waits().len(), budget.tokens()), (0, 8.0));
    println!("runs: {:?}", [counter.0, sends, expression()]);
}

const WAIT_LINE: u32 = line!() + 1;
#[retry]
async fn pending_twice(runs: &mut u32) -> Option<()> {
    *runs += 1;
    tokio::task::yield_now().await;
    tokio::task::yield_now().await;
    Some(())
}

#[retry(inject_faults = false)]
async fn left_alone(runs: &mut u32) -> Option<()> {
    *runs += 1;
    tokio::task::yield_now().await;
    Some(())
}

/// Another subject, whose bodies are pending, on a thread with no guard.
#[test]
fn pending_subject() {
    let (mut open, mut closed) = (0, 0);
    let both = async { (pending_twice(&mut open).await, left_alone(&mut closed).await) };
    assert_eq!(
        std::thread::scope(|scope| scope.spawn(|| run(both)).join().unwrap()),
        (Some(()), Some(()))
    );
    println!("runs: {:?}", [open, closed]);
}

/// Another, which would take four hours. It prints the attempts of a thread and of a task.
#[test]
#[ignore = "it waits, unless a variable says otherwise"]
fn waiting_subject() {
    let mut of_thread = 0;
    let sync = || {
        retrying!(fixed("25m"), deadline = "2h", attempt = n, || {
            of_thread = n;
            None::<()>
        })
    };
    std::thread::scope(|scope| scope.spawn(sync).join().unwrap());
    let task = tokio::runtime::Runtime::new().unwrap().block_on(async {
        let call = retrying!(fixed("25m"), deadline = "2h", attempt = n, async || Err::<(), _>(
            std::io::Error::other(n.to_string())
        ));
        tokio::spawn(call).await
    });
    let of_task = task.unwrap().unwrap_err().to_string().parse::<u32>().unwrap();
    println!("runs: {:?}", [of_thread, of_task]);
}

#[test]
fn waits_can_be_skipped_on_every_thread_of_a_process_and_deadlines_still_hold() {
    const SKIP: &str = "REATTEMPT_SKIP_WAITS";
    assert_eq!(
        start("waiting_subject", &[(SKIP, "1")]),
        (Some("[5, 5]".to_owned()), String::new())
    );
    let (ran, said) = start("waiting_subject", &[(SKIP, "*")]);
    assert!(ran.is_none() && said.contains("it takes `1` or `0`, not `*`"), "{said}");
}

fn under(patterns: &str) -> (Option<String>, String) {
    start("subject", &[(LOSE, patterns)])
}

/// The runs, unless the `subject` has failed, and what went to stderr.
fn start(subject: &str, variables: &[(&str, &str)]) -> (Option<String>, String) {
    let output = Command::new(env::current_exe().unwrap())
        .args([
            "--exact",
            &format!("controls::testing::fault_variables::{subject}"),
            "--nocapture",
            "--include-ignored",
        ])
        .envs(variables.iter().copied())
        .output()
        .unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|all| String::from_utf8(all).unwrap());
    let runs = stdout.lines().find_map(|line| Some(line.split_once("runs: ")?.1.to_owned()));
    (runs, stderr)
}

#[test]
fn patterns_pick_sites_and_leave_them_out() {
    for (patterns, runs) in [
        ("", [1, 1, 1]),
        ("*", [2, 2, 2]),
        ("Counter::next", [2, 1, 1]),
        ("Counter<fn() -> u8, u8>::next,send", [2, 2, 1]),
        ("*,!Counter::next", [1, 2, 2]),
        (" ! send , fault_variables, ", [2, 1, 2]),
        ("Count", [1, 1, 1]),
    ] {
        let (ran, said) = under(patterns);
        assert_eq!(ran, Some(format!("{runs:?}")), "{patterns}: {said}");
        assert_eq!(said.lines().count(), runs.iter().filter(|&&runs| runs == 2).count(), "{said}");
    }
}

#[test]
fn each_line_says_which_site_where_it_is_and_how_to_leave_it_out() {
    let (module, file) = (module_path!(), file!());
    let place = format!("{file}:{EXPRESSION_LINE}");
    let sites = [
        format!("`{module}::Counter<_, _>::next` at {file}:{NEXT_LINE} "),
        format!("`{module}::send` (named `mail\\n.send`) at {file}:{SEND_LINE} "),
        format!("`{module}::expression` at {place} "),
    ];
    let (_, said) = under("*");
    assert_eq!(said.lines().count(), sites.len());
    for (index, (line, site)) in said.lines().zip(sites).enumerate() {
        assert!(line.starts_with(&format!("reattempt: {site}")), "{line}");
        let advice = line.rsplit('`').nth(1).unwrap();
        let runs = [0, 1, 2].map(|other| if other == index { 1 } else { 2 });
        assert_eq!(under(&format!("*,{advice}")).0, Some(format!("{runs:?}")), "{advice}");
    }
}

#[test]
fn what_cannot_be_read_panics_with_the_cause() {
    for (patterns, cause) in [
        ("*,db::*", "in `db::*`: `*` stands only alone"),
        ("*,!", "in `!`: expected a pattern"),
        ("*,!!a", "cannot be negated"),
        ("'*'", "in `'*'`"),
        ("*;!a", "in `*;!a`"),
        ("db::", "`::` needs a name on each side"),
        ("Counter<u8,send", "a `<` is never closed"),
        ("!send", "write `*,!send`"),
        ("1", "`*` picks every site"),
        ("TRUE", "`*` picks every site"),
    ] {
        for variable in [LOSE, INTERRUPT] {
            let (ran, said) = start("subject", &[(variable, patterns)]);
            assert_eq!(ran, None, "{patterns}");
            assert!(said.contains(&format!("{variable} cannot be read")), "{said}");
            assert!(said.contains(cause), "{said}");
        }
    }
}

#[test]
fn a_site_gets_one_line_however_many_faults_it_has() {
    let (module, file) = (module_path!(), file!());
    let line = format!(
        "reattempt: `{module}::pending_twice` at {file}:{WAIT_LINE} is dropped at each await in turn, \
         and runs again; to leave it out, write `inject_faults = false` on it, or add \
         `!{module}::pending_twice` to {INTERRUPT}\n"
    );
    assert_eq!(start("pending_subject", &[(INTERRUPT, "*")]), (Some("[3, 1]".to_owned()), line));
}

#[test]
fn each_variable_has_its_own_patterns_and_both_can_be_set() {
    for (lost, interrupted, runs) in [
        ("*", "*", "[4, 1]"),
        ("*", "*,!pending_twice", "[2, 1]"),
        ("left_alone", "pending_twice,left_alone", "[3, 1]"),
    ] {
        let (ran, said) = start("pending_subject", &[(LOSE, lost), (INTERRUPT, interrupted)]);
        assert_eq!(ran.as_deref(), Some(runs), "{lost} and {interrupted}: {said}");
    }
}
