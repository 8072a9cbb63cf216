use std::pin::Pin;

use reattempt::retry;

type Call = Pin<Box<dyn Future<Output = Result<u8, u16>>>>;

async fn fetch() -> Result<u8, u16> {
    Err(429)
}

macro_rules! boxed {
    ($future:expr) => {
        Box::pin($future)
    };
}

#[retry]
fn other_futures(way: u8) -> Call {
    if way == 0 {
        return Box::pin(fetch());
    }
    if way == 1 {
        return boxed!(fetch());
    }
    match way {
        2 => {
            let future = async { fetch().await };
            Box::pin(future)
        }
        3 => other_futures(0),
        _ => Box::pin(async { fetch().await }),
    }
}

struct Client;

impl Client {
    async fn ready(self) -> Result<u8, u16> {
        Err(503)
    }
}

#[retry]
fn only_called_ready(client: Option<Client>) -> Call {
    match client {
        Some(client) => Box::pin(Client::ready(client)),
        None => Box::pin(async { fetch().await }),
    }
}

fn main() {}
