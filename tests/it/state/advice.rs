//! Each way out that an error offers, taken with a server that fails once. The data must arrive whole.

use std::collections::VecDeque;
use std::io::{Cursor, Read, Result, Seek};
use std::mem;
use std::sync::mpsc;

use reattempt::{retry, retrying};

use super::Server;

fn read_all(body: &mut impl Read) -> Result<String> {
    std::io::read_to_string(body)
}

macro_rules! tests { ($($async:ident)?) => {
    struct Outbox {
        pending: Vec<u32>,
    }

    #[retry(fixed("0"))]
    impl Outbox {
        #[retry]
        $($async)? fn remove_afterwards(&mut self, server: &Server<Vec<u32>>) -> Result<()> {
            server.store(self.pending.clone())?;
            self.pending.clear();
            Ok(())
        }

        #[retry(resume(self.pending))]
        $($async)? fn put_back(&mut self, server: &Server<Vec<u32>>) -> Result<()> {
            let rows = mem::take(&mut self.pending);
            server.store(rows.clone()).inspect_err(|_| self.pending = rows)
        }
    }

    #[test]
    fn what_is_taken_can_be_removed_afterwards_or_put_back() {
        let (server, mut outbox) = (Server::new(), Outbox { pending: vec![1, 2] });
        run(outbox.remove_afterwards(&server)).unwrap();
        assert_eq!((server.kept.take(), outbox.pending.len()), (vec![vec![1, 2]], 0));

        let (server, mut outbox) = (Server::new(), Outbox { pending: vec![1, 2] });
        run(outbox.put_back(&server)).unwrap();
        assert_eq!((server.kept.take(), outbox.pending.len()), (vec![vec![1, 2]], 0));
    }

    #[test]
    fn progress_says_that_a_queue_is_worked_off() {
        #[retry(fixed("0"), progress = queue.len())]
        $($async)? fn work_off(queue: &mut VecDeque<u32>, server: &Server<u32>) -> Result<()> {
            while let Some(&job) = queue.front() {
                server.store(job)?;
                queue.pop_front();
            }
            Ok(())
        }

        let server = Server::new();
        run(work_off(&mut [1, 2, 3].into(), &server)).unwrap();
        assert_eq!(server.kept.take(), [1, 2, 3]);
    }

    #[test]
    fn what_is_added_or_lent_can_be_collected_in_the_body() {
        #[retry(fixed("0"))]
        $($async)? fn complete(out: &mut String, server: &Server<()>) -> Result<()> {
            let mut text = String::from("one ");
            "two".as_bytes().read_to_string(&mut text)?;
            server.store(())?;
            out.push_str(&text);
            Ok(())
        }

        let mut out = String::from("> ");
        run(complete(&mut out, &Server::new())).unwrap();
        assert_eq!(out, "> one two");
    }

    #[test]
    fn a_buffer_can_be_passed_as_a_slice() {
        #[retry(fixed("0"))]
        $($async)? fn sorted(rows: &mut Vec<u32>, server: &Server<Vec<u32>>) -> Result<()> {
            server.store(Vec::from(&rows[..]))?;
            rows.push(0);
            Ok(())
        }

        let (server, mut rows) = (Server::new(), vec![1, 2]);
        run(sorted(&mut rows, &server)).unwrap();
        assert_eq!((server.kept.take(), rows), (vec![vec![1, 2]], vec![1, 2, 0]));
    }

    #[test]
    fn a_clone_starts_afresh_after_each_kind_of_change() {
        #[retry(fixed("0"), clone(url, rows, tags, body, bytes, rest))]
        $($async)? fn send(
            mut url: String,
            mut rows: Vec<u32>,
            mut tags: Vec<u32>,
            mut body: Cursor<&str>,
            mut bytes: &[u8],
            mut rest: &(u8, u8),
            server: &Server<String>,
        ) -> Result<()> {
            url = format!("{url}&page=2");
            tags.push(9);
            let first = rest.0;
            rest = &(0, 0);
            let row = rows.pop();
            let (body, bytes) = (read_all(&mut body)?, read_all(&mut bytes)?);
            server.store(format!("{url} {row:?} {tags:?} {body} {bytes} {first} {}", rest.1))
        }

        let server = Server::new();
        run(send("?q".into(), vec![1, 2], vec![], Cursor::new("a"), b"b", &(7, 7), &server)).unwrap();
        assert_eq!(server.kept.take(), ["?q&page=2 Some(2) [9] a b 7 0"]);
    }

    #[test]
    fn a_new_value_can_go_to_a_let() {
        #[retry(fixed("0"))]
        $($async)? fn charge(cents: u32, server: &Server<u32>) -> Result<()> {
            let mut cents = cents;
            cents += 30;
            server.store(cents)
        }

        let server = Server::new();
        run(charge(100, &server)).unwrap();
        assert_eq!(server.kept.take(), [130]);
    }

    #[test]
    fn a_stream_can_be_opened_in_the_body_or_rewound() {
        struct Upload {
            bytes: Vec<u8>,
            file: Cursor<&'static str>,
        }

        impl Upload {
            #[retry(fixed("0"), resume(self.file))]
            $($async)? fn send(&mut self, server: &Server<String>) -> Result<()> {
                self.file.rewind()?;
                server.store(read_all(&mut Cursor::new(&self.bytes))? + &read_all(&mut self.file)?)
            }
        }

        let server = Server::new();
        run(Upload { bytes: b"ab".into(), file: Cursor::new("cd") }.send(&server)).unwrap();
        assert_eq!(server.kept.take(), ["abcd"]);
    }
}}

in_sync_and_async!(tests);

#[test]
fn jobs_can_be_received_outside_the_retried_code() {
    let (server, (sender, inbox)) = (Server::new(), mpsc::channel());
    [1, 2, 3].into_iter().for_each(|job| sender.send(job).unwrap());
    while let Ok(job) = inbox.try_recv() {
        retrying!(fixed("0"), || server.store(job)).unwrap();
    }
    assert_eq!(server.kept.take(), [1, 2, 3]);
}

#[test]
fn under_until_the_change_can_follow_the_call() {
    let mut out = String::new();
    let text =
        retrying!(fixed("0"), until = |text| *text == "3", attempt = n, || Some(n.to_string()));
    out.push_str(&text.unwrap());
    assert_eq!(out, "3");
}
