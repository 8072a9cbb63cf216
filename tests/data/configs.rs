// One table for the attribute, the text parser and serde. Each row gives a config as the attribute
// and text write it, the same as a JSON table, and then its waits in milliseconds or the field that
// all three must blame. The integration tests and the macro's own tests both include it.
configs! {
    valid {
        () r#"{}"# => [2000, 3000];
        (max_attempts = 1) r#"{"max_attempts": 1}"# => [];
        (max_retries = 3) r#"{"max_retries": 3}"# => [2000, 3000, 4500];
        (max_elapsed = "5001ms") r#"{"max_elapsed": "5001ms"}"# => [2000, 3000, 4500];
        (exponential) r#"{"kind": "exponential"}"# => [2000, 3000];
        (exponential(initial = "100ms", multiplier = 2, max = "0.3s"), max_attempts = 5)
            r#"{"initial": "100ms", "multiplier": 2, "max": "0.3s", "max_attempts": 5}"# => [100, 200, 300, 300];
        (exponential(max = "PT2M", initial = "1m", jitter = none),)
            r#"{"max": "PT2M", "initial": "1m", "jitter": "none"}"# => [60000, 90000];
        (fixed()) r#"{"kind": "fixed"}"# => [5000, 5000];
        (max_attempts = 2, fixed("1 second")) r#"{"max_attempts": 2, "interval": "1 second", "kind": "fixed"}"# => [1000];
        (fixed(interval = 0), max_elapsed = "1s", max_retries = 1)
            r#"{"kind": "fixed", "interval": 0, "max_elapsed": "1s", "max_retries": 1}"# => [0];
        (fixed("1h"), deadline = "3.5h") r#"{"kind": "fixed", "interval": "1h", "deadline": "3.5h"}"# => [3600000, 3600000, 3600000];
        (fixed("1ms"), forever) r#"{"kind": "fixed", "interval": "1ms", "forever": true}"# => [1, 1, 1, 1, 1, 1, 1];
        (linear(initial = "1s")) r#"{"kind": "linear", "initial": "1s"}"# => [1000, 2000];
        (linear(initial = "0", step = "1s"), max_elapsed = "3s")
            r#"{"kind": "linear", "initial": "0", "step": "1s", "max_elapsed": "3s"}"# => [0, 1000, 2000];
        (fibonacci(initial = "1s", max = "4s"), max_retries = 5)
            r#"{"kind": "fibonacci", "initial": "1s", "max": "4s", "max_retries": 5}"# => [1000, 1000, 2000, 3000, 4000];
        (decorrelated(initial = "1s", multiplier = 1))
            r#"{"kind": "decorrelated", "initial": "1s", "multiplier": 1}"# => [1000, 1000];
        (decorrelated(initial = "1s", max = "1s"), seed = 1)
            r#"{"kind": "decorrelated", "initial": "1s", "max": "1s", "seed": 1}"# => [1000, 1000];
        (delays("100ms", "0", "1s", "5s")) r#"{"kind": "delays", "delays": ["100ms", "0", "1s", "5s"]}"# => [100, 0, 1000, 5000];
        (delays("1s", "2s"), max_attempts = 2) r#"{"kind": "delays", "delays": ["1s", "2s"], "max_attempts": 2}"# => [1000];
    }
    invalid {
        (max_atempts = 5) r#"{"max_atempts": 5}"# => "max_atempts", "did you mean `max_attempts`";
        (tries = 5) r#"{"tries": 5}"# => "tries", "did you mean `max_attempts`";
        (retries = 5) r#"{"retries": 5}"# => "retries", "did you mean `max_retries`";
        (max_times = 5) r#"{"max_times": 5}"# => "max_times", "did you mean `max_retries`";
        (exponential(factor = 2)) r#"{"factor": 2}"# => "factor", "did you mean `multiplier`";
        (exponential(base = 2)) r#"{"base": 2}"# => "base", "did you mean `initial` or `multiplier`";
        (exponential(delay = "1s")) r#"{"delay": "1s"}"# => "delay", "did you mean `initial`";
        (exponential(max_interval = "1m")) r#"{"max_interval": "1m"}"# => "max_interval", "did you mean `max`";
        (fixed(multiplier = 2)) r#"{"kind": "fixed", "multiplier": 2}"# => "multiplier", "exponential";
        (decorrelated(multiplier = 0.5)) r#"{"kind": "decorrelated", "multiplier": 0.5}"# => "multiplier", "at least 1";
        (decorrelated(jitter = full)) r#"{"kind": "decorrelated", "jitter": "full"}"# => "jitter", "decorrelated";
        (max_attempts = 2, max_attempts = 3) r#"{"max_attempts": 2, "max_attempts": 3}"# => "max_attempts", "twice";
        (max_attempts = 2, max_retries = 3) r#"{"max_attempts": 2, "max_retries": 3}"# => "max_retries", "conflicts";
        (forever, deadline = "1s") r#"{"forever": true, "deadline": "1s"}"# => "deadline", "conflicts";
        (max_elapsed = "1s", forever) r#"{"max_elapsed": "1s", "forever": true}"# => "forever", "conflicts";
        (delays("1s"), forever) r#"{"kind": "delays", "delays": ["1s"], "forever": true}"# => "forever", "conflicts";
        (max_attempts = 0) r#"{"max_attempts": 0}"# => "max_attempts", "at least 1";
        (max_attempts = 2.5) r#"{"max_attempts": 2.5}"# => "max_attempts", "whole number";
        (max_retries = -1) r#"{"max_retries": -1}"# => "max_retries", "whole number";
        (max_retries = 4294967296) r#"{"max_retries": 4294967296}"# => "max_retries", "u32";
        (max_retries = true) r#"{"max_retries": true}"# => "max_retries", "whole number";
        (fixed(5)) r#"{"kind": "fixed", "interval": 5}"# => "interval", "no unit";
        (fixed("1,5s")) r#"{"kind": "fixed", "interval": "1,5s"}"# => "interval", "comma";
        (deadline = "1M") r#"{"deadline": "1M"}"# => "deadline", "minutes or months";
        (deadline = "-1s") r#"{"deadline": "-1s"}"# => "deadline", "negative";
        (delays("1s", "2")) r#"{"kind": "delays", "delays": ["1s", "2"]}"# => "delays", "no unit";
        (delays()) r#"{"kind": "delays", "delays": []}"# => "delays", "at least one";
        (exponential(multiplier = 0.5)) r#"{"multiplier": 0.5}"# => "multiplier", "at least 1";
        (exponential(multiplier = 1e999)) r#"{"multiplier": "inf"}"# => "multiplier", "finite";
        (exponential(jitter = 100)) r#"{"jitter": 100}"# => "jitter", "from 0 to 1";
        (exponential(jitter = ful)) r#"{"jitter": "ful"}"# => "jitter", "`full`";
        (exponential(initial = "1m")) r#"{"initial": "1m"}"# => "initial", "above `max`";
        (linear(max = "1s")) r#"{"kind": "linear", "max": "1s"}"# => "initial", "above `max`";
        (fixed("0"), max_elapsed = "1s") r#"{"kind": "fixed", "interval": "0", "max_elapsed": "1s"}"# => "max_elapsed", "never";
        (seed = 1) r#"{"seed": 1}"# => "seed", "nothing to seed";
    }
}
