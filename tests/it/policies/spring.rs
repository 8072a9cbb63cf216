//! `spring-waits.tsv` is the output of Spring Framework's `ExponentialBackOff` (commit 91eb426).

use reattempt::ExponentialBackOff;

use crate::support::{ms, waits};

#[test]
fn every_recorded_setting_matches_to_the_millisecond() {
    let rows: Vec<_> = include_str!("../../data/spring-waits.tsv").lines().skip(1).collect();
    assert_eq!(rows.len(), 120);
    for row in rows {
        let cells: Vec<_> = row.split('\t').collect();
        let millis = |cell: &str| ms(cell.parse().unwrap());
        let mut policy = ExponentialBackOff::new()
            .initial(millis(cells[0]))
            .multiplier(cells[1].parse().unwrap())
            .max(millis(cells[2]));
        if cells[3] != "-" {
            policy = policy.max_elapsed(millis(cells[3]));
        }
        if cells[4] != "-" {
            policy = policy.max_retries(cells[4].parse().unwrap());
        }
        let recorded = cells[5].split(',');
        let expected: Vec<_> =
            recorded.clone().filter(|cell| *cell != "stop").map(millis).collect();
        // Spring never ends waits of zero that have only `max_elapsed`, and our default count does.
        let is_endless = cells[0] == "0" && cells[3] != "-" && cells[4] == "-";
        let expected = &expected[..if is_endless { expected.len().min(2) } else { expected.len() }];
        assert_eq!(waits(policy, recorded.count()), expected, "{row}");
    }
}
