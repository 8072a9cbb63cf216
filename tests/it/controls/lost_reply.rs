//! `lose_first_success` catches a body that is not safe to run twice, and passes one that is.

use std::io::{self, Read};

use reattempt::test_util::VirtualTime;
use reattempt::{Budget, Reason, retry, retrying};
use rusqlite::Connection;

macro_rules! tests { ($($async:ident)?) => {
    fn losing(name: &str) -> VirtualTime {
        let time = VirtualTime::start();
        time.lose_first_success(name);
        time
    }

    #[test]
    fn a_doubled_insert() {
        #[retry]
        $($async)? fn insert(database: &Connection, verb: &str) -> rusqlite::Result<usize> {
            database.execute(&format!("{verb} INTO payments VALUES ('p-1')"), [])
        }

        let _time = losing("insert");
        let rows = |column, verb| {
            let database = Connection::open_in_memory().unwrap();
            database.execute(&format!("CREATE TABLE payments ({column})"), []).unwrap();
            run_local(insert(&database, verb)).unwrap();
            database.query_row("SELECT count(*) FROM payments", [], |row| row.get::<_, u32>(0)).unwrap()
        };
        assert_eq!((rows("id", "INSERT"), rows("id UNIQUE", "INSERT OR IGNORE")), (2, 1));
    }

    #[test]
    fn a_key_made_inside_the_body() {
        #[retry(name = "post")]
        $($async)? fn careless(sent: &mut Vec<usize>) -> Option<()> {
            sent.push(sent.len());
            Some(())
        }

        #[retry(name = "post", once(key = sent.len()))]
        $($async)? fn careful(sent: &mut Vec<usize>) -> Option<()> {
            sent.push(key);
            Some(())
        }

        let (_time, mut first, mut second) = (losing("post"), Vec::new(), Vec::new());
        run(careless(&mut first)).and(run(careful(&mut second)));
        assert_eq!((first, second), (vec![0, 1], vec![0, 0]));
    }

    #[test]
    fn a_drained_reader() {
        #[retry(name = "upload")]
        $($async)? fn careless(mut body: impl Read) -> io::Result<String> {
            io::read_to_string(&mut body)
        }

        #[retry(name = "upload", clone(body))]
        $($async)? fn careful(body: impl Read + Clone) -> io::Result<String> {
            io::read_to_string(body)
        }

        let _time = losing("upload");
        assert_eq!([run(careless(&b"abc"[..])).unwrap(), run(careful(&b"abc"[..])).unwrap()], ["", "abc"]);
    }
}}

in_sync_and_async!(tests);

#[test]
fn it_takes_no_wait_hook_limit_or_refund_and_touches_no_other_name() {
    let (time, budget, mut ends) = (VirtualTime::start(), Budget::new(10, 0.5), Vec::new());
    time.lose_first_success("lossy");
    for name in ["lossy", "lossy", "other"] {
        retrying!(
            name = name,
            max_attempts = 2,
            budget = budget,
            attempt = n,
            on_retry = |event| assert_eq!(event.attempt(), 1),
            on_finish = |end| ends.push((end.attempts(), end.reason())),
            || (n > 1).then_some(())
        );
    }
    assert_eq!(ends, [3, 3, 2].map(|attempts| (attempts, Reason::Succeeded)));
    assert_eq!((time.waits().len(), budget.tokens()), (3, 8.5));
}
