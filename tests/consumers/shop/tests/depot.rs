use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use shop::depot::Depot;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpListener;

const CATALOGUE: [&str; 3] = ["jam oats", "rice salt", "tea"];

#[derive(Default)]
struct Shelves {
    stored: BTreeSet<String>,
    reserved: Vec<String>,
    shipped: Vec<String>,
    has_had_contention: bool,
}

impl Shelves {
    fn answer(&mut self, request: &str) -> String {
        match request.split_once(' ').unwrap() {
            ("STORE", items) => self.stored.extend(items.split_whitespace().map(str::to_owned)),
            ("PRICE", item) => return format!("{item} costs {}", item.len()),
            ("PAGE", number) => {
                return CATALOGUE.get(number.parse::<usize>().unwrap()).unwrap_or(&"").to_string();
            }
            ("COMMIT", order) if order != "-" && self.shipped.iter().any(|done| done == order) => {}
            ("COMMIT", order) => self.shipped.push(order.to_owned()),
            ("RESERVE", item) if self.has_had_contention => self.reserved.push(item.to_owned()),
            ("RESERVE", _) => {
                self.has_had_contention = true;
                return "ROLLED BACK".to_owned();
            }
            _ => panic!("unknown request: {request}"),
        }
        "OK".to_owned()
    }
}

async fn service() -> (Depot, Arc<Mutex<Shelves>>) {
    let shelves = Arc::new(Mutex::new(Shelves::default()));
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (address, served) = (listener.local_addr().unwrap(), Arc::clone(&shelves));
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            let (shelves, mut requests) = (Arc::clone(&served), BufReader::new(stream).lines());
            tokio::spawn(async move {
                while let Ok(Some(request)) = requests.next_line().await {
                    let reply = shelves.lock().unwrap().answer(&request) + "\n";
                    // The client may have gone.
                    let _ = requests.get_mut().write_all(reply.as_bytes()).await;
                }
            });
        }
    });
    (Depot::connect(address).await.unwrap(), shelves)
}

/// Both twins get the same tests, each named after the function that it calls.
macro_rules! tests {
    ($flush:ident, $price:ident, $copy:ident) => {
        #[tokio::test]
        async fn $flush() {
            let (mut depot, shelves) = service().await;
            depot.queue.extend(["jam", "tea"].map(str::to_owned));
            depot.$flush().await.unwrap();
            assert!(depot.queue.is_empty());
            assert_eq!(Vec::from_iter(&shelves.lock().unwrap().stored), ["jam", "tea"]);
        }

        #[tokio::test]
        async fn $price() {
            let (mut depot, _) = service().await;
            assert_eq!(depot.$price("jam").await.unwrap(), "jam costs 3");
            assert_eq!(depot.$price("oats").await.unwrap(), "oats costs 4");
        }

        #[tokio::test]
        async fn $copy() {
            let (mut depot, shelves) = service().await;
            depot.$copy().await.unwrap();
            let stored = &shelves.lock().unwrap().stored;
            assert_eq!(Vec::from_iter(stored), ["jam", "oats", "rice", "salt", "tea"]);
        }
    };
}

tests!(flush_buggy, price_buggy, copy_buggy);
tests!(flush_mended, price_mended, copy_mended);

#[tokio::test]
async fn reserve() {
    let (depot, shelves) = service().await;
    depot.reserve("jam").await.unwrap();
    depot.reserve("tea").await.unwrap();
    assert_eq!(shelves.lock().unwrap().reserved, ["jam", "tea"]);
}

#[tokio::test]
async fn ship_buggy() {
    let (depot, shelves) = service().await;
    depot.ship_buggy(&["jam"; 30]).await.unwrap();
    assert_eq!(shelves.lock().unwrap().shipped.len(), 1);
}

#[tokio::test]
async fn ship_mended() {
    let (depot, shelves) = service().await;
    depot.ship_mended(7, &["jam"; 30]).await.unwrap();
    assert_eq!(shelves.lock().unwrap().shipped.len(), 1);
}

#[tokio::test]
async fn take_stock() {
    let (depot, _) = service().await;
    tokio::time::pause();
    depot.take_stock().await.unwrap();
}
