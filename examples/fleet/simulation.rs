//! Clients, a server and an outage, as discrete events in whole milliseconds.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use reattempt::{BackOff, BackOffExecution, Budget, Policy, PolicyExecution};

const CLIENTS: usize = 100_000;
/// Clients in one process share a budget.
const CLIENTS_PER_PROCESS: usize = 100;
/// The mean pause between the end of one call and the start of the client's next.
const THINK_MS: f64 = 20_000.0;
/// Requests a second.
pub const CAPACITY: u32 = 10_000;
/// Turning a request away takes this share of the work of serving it.
const REJECTION_COST: f64 = 0.05;
/// The server turns requests away once it is this far behind.
const BACKLOG_MS: f64 = 100.0;

pub const OUTAGE_SECONDS: std::ops::Range<u32> = 10..40;
pub const SECONDS: u32 = 200;

#[derive(Default)]
pub struct Report {
    /// The requests of each second.
    pub load: Vec<u32>,
    pub calls_served: u32,
    pub calls_given_up: u32,
    last_rejection_ms: u32,
}

impl Report {
    /// From the end of the outage to the last request turned away, unless that is near the very end.
    pub fn seconds_to_recover(&self) -> Option<u32> {
        let second = self.last_rejection_ms.div_ceil(1000);
        (second + 30 < SECONDS).then(|| second.saturating_sub(OUTAGE_SECONDS.end))
    }
}

#[derive(Default)]
struct Server {
    busy_until_ms: f64,
}

impl Server {
    fn serves(&mut self, now_ms: u32) -> bool {
        if OUTAGE_SECONDS.contains(&(now_ms / 1000)) {
            return false;
        }
        let now = f64::from(now_ms);
        let backlog = (self.busy_until_ms - now).max(0.0);
        let has_room = backlog < BACKLOG_MS;
        let work = if has_room { 1.0 } else { REJECTION_COST } * 1000.0 / f64::from(CAPACITY);
        // Beyond twice the backlog, connections are dropped before they cost anything.
        self.busy_until_ms = now + (backlog + work).min(2.0 * BACKLOG_MS);
        has_room
    }
}

pub fn run(policy: &Policy, budget: Option<(u32, f64)>) -> Report {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let think =
        |random: &mut Xoshiro256PlusPlus| (-THINK_MS * (1.0 - random.random::<f64>()).ln()) as u32;
    let budgets: Vec<_> = (0..CLIENTS / CLIENTS_PER_PROCESS)
        .map(|_| budget.map(|(tokens, ratio)| Budget::new(tokens, ratio)))
        .collect();
    let mut executions: Vec<Option<PolicyExecution>> = vec![None; CLIENTS];
    let mut requests: BinaryHeap<_> =
        (0..CLIENTS).map(|client| Reverse((think(&mut random), client))).collect();
    let mut server = Server::default();
    let mut report = Report { load: vec![0; SECONDS as usize], ..Report::default() };
    let mut has_outage_begun = false;

    while let Some(Reverse((now, client))) = requests.pop().filter(|next| next.0.0 < SECONDS * 1000)
    {
        // The outage breaks every connection, and each client calls within a second to reconnect.
        if !has_outage_begun && now >= OUTAGE_SECONDS.start * 1000 {
            has_outage_begun = true;
            requests = (0..CLIENTS)
                .map(|client| Reverse((now + random.random_range(0..1000), client)))
                .collect();
            continue;
        }
        report.load[now as usize / 1000] += 1;
        let budget = budgets[client / CLIENTS_PER_PROCESS].as_ref();
        let wait = if server.serves(now) {
            budget.inspect(|budget| budget.record_success());
            report.calls_served += 1;
            None
        } else {
            report.last_rejection_ms = now;
            let execution = executions[client]
                .get_or_insert_with(|| policy.clone().seed(random.random()).start());
            let is_allowed = budget.is_none_or(Budget::record_failure);
            let wait = execution.next_back_off().filter(|_| is_allowed);
            report.calls_given_up += u32::from(wait.is_none());
            wait
        };
        let pause = wait.map_or_else(
            || {
                executions[client] = None;
                think(&mut random)
            },
            |wait| wait.as_millis() as u32,
        );
        requests.push(Reverse((now + pause, client)));
    }
    report
}
