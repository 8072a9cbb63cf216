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
        assert_eq!(waits(policy, recorded.count()), expected, "{row}");
    }
}
