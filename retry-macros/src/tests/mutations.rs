//! No token stream makes the macro panic.

use proc_macro2::{Group, TokenStream, TokenTree};
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::{RngExt, SeedableRng};

const OPTIONS: [&str; 5] = [
    r#"exponential(initial = "2s", multiplier = 1.5, max = "30s", jitter = 0.25), max_attempts = 5, seed = 1"#,
    r#"policy = self.policy, deadline = "1m", timeout = T, on_timeout = |t| E::from(t), clone(self, b), attempt = n"#,
    r#"fixed(Self::PAUSE, jitter = J), on = A | B(x) if x < 3, except = "c", when = test::<A, B>, crate = ::r, name = "n""#,
    r#"delays("1s", D, 0), on_retry = async |e| a.f(e).await, recover = |e| async move { e }, sleep = s, cancel = c"#,
    r#"linear(step = "-1e999"), max_elapsed = 0x7fu8, until = |_| b'a', retry_after = h, budget = B, on_finish = f, forever"#,
];

const ITEMS: [&str; 4] = [
    "/** Docs. */ pub async fn f<'a, const N: usize>(&mut self, (a, [b]): (&mut A, B), #[cfg(x)] ref c: C) -> Result<impl Fn() -> u8, E> { #![allow(x)] let a = g(self, \"{b:w$}\"); a? }",
    "fn f(self: Pin<&mut Self>, b: Option<&mut B>) -> Pin<Box<dyn Future<Output = R>>> { let c: C = b; return Box::pin(async { fn g() {} self.h(c) }).boxed(); }",
    "fn f(&self, b: B) -> Alias { Box::pin(async move { let __self = self; let b = b; let __ret: R = { __self.g(b) }; __ret }) }",
    "const unsafe fn f(b: B) -> R { if false { let __tracing_attr_fake_return: R = loop {}; } { b } }",
];

fn flatten(tokens: TokenStream, pool: &mut Vec<TokenTree>) {
    for token in tokens {
        if let TokenTree::Group(group) = &token {
            flatten(group.stream(), pool);
        }
        pool.push(token);
    }
}

fn mutate(tokens: TokenStream, pool: &[TokenTree], random: &mut Random) -> TokenStream {
    let mut tokens: Vec<_> = tokens.into_iter().collect();
    let index = random.random_range(0..=tokens.len());
    let other = pool[random.random_range(0..pool.len())].clone();
    let groups: Vec<_> =
        (0..tokens.len()).filter(|&i| matches!(tokens[i], TokenTree::Group(_))).collect();
    match random.random_range(0..8) {
        0..4 if !groups.is_empty() => {
            let chosen = &mut tokens[groups[random.random_range(0..groups.len())]];
            if let TokenTree::Group(group) = chosen {
                *group = Group::new(group.delimiter(), mutate(group.stream(), pool, random));
            }
        }
        0 | 4 if index < tokens.len() => drop(tokens.remove(index)),
        1 | 5 if index < tokens.len() => tokens[index] = other,
        6 => tokens.truncate(index),
        _ => tokens.insert(index, other),
    }
    tokens.into_iter().collect()
}

#[test]
fn mutated_options_and_items_always_expand_to_something() {
    let parse = |text: &str| text.parse::<TokenStream>().unwrap();
    let mut pool = Vec::new();
    OPTIONS.iter().chain(&ITEMS).for_each(|text| flatten(parse(text), &mut pool));
    let mut random = Random::seed_from_u64(1);
    let mut accepted = 0;
    for round in 0..10_000 {
        let mut parts = [parse(OPTIONS[round % OPTIONS.len()]), parse(ITEMS[round % ITEMS.len()])];
        for _ in 0..random.random_range(1..4) {
            let part = &mut parts[random.random_range(0..2)];
            *part = mutate(part.clone(), &pool, &mut random);
        }
        let [options, item] = parts;
        let expansion = crate::stages::attribute(options, item).to_string();
        let is_refused = expansion.contains("compile_error");
        assert!(is_refused || expansion.contains("__engine"), "{expansion}");
        accepted += usize::from(!is_refused);
    }
    assert!(accepted > 300, "only {accepted} inputs got as far as the expansion");
}
