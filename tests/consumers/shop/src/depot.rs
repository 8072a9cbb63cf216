//! A client of a depot, which answers each line with a line.

use std::io::{self, ErrorKind};
use std::mem;
use std::net::SocketAddr;
use std::time::Duration;

use reattempt::retry;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;

struct Connection(BufReader<TcpStream>);

impl Connection {
    async fn open(address: SocketAddr) -> io::Result<Self> {
        Ok(Self(BufReader::new(TcpStream::connect(address).await?)))
    }

    async fn ask(&mut self, request: &str) -> io::Result<String> {
        self.0.write_all(format!("{request}\n").as_bytes()).await?;
        let reply = (&mut self.0).lines().next_line().await?;
        reply.ok_or_else(|| ErrorKind::UnexpectedEof.into())
    }
}

pub struct Depot {
    address: SocketAddr,
    kept: Option<Connection>,
    /// The items that are yet to be stored.
    pub queue: Vec<String>,
    /// How many pages of the catalogue have been copied.
    cursor: usize,
}

#[retry(fixed("5ms"))]
impl Depot {
    pub async fn connect(address: SocketAddr) -> io::Result<Self> {
        let kept = Some(Connection::open(address).await?);
        Ok(Self { address, kept, queue: Vec::new(), cursor: 0 })
    }

    /// The bug: the batch is dropped with the attempt, and the next one finds the queue empty. The
    /// compiler said so, and was overruled with `resume`.
    #[retry(resume(self.queue))]
    pub async fn flush_buggy(&mut self) -> io::Result<()> {
        let batch = mem::take(&mut self.queue);
        store(self.address, &batch.join(" ")).await
    }

    #[retry]
    pub async fn flush_mended(&mut self) -> io::Result<()> {
        store(self.address, &self.queue.join(" ")).await?;
        self.queue.clear();
        Ok(())
    }

    /// The bug: the reply to a dropped request stays in the connection, and answers the next one.
    #[retry]
    pub async fn price_buggy(&mut self, item: &str) -> io::Result<String> {
        let connection = self.kept.as_mut().ok_or(ErrorKind::NotConnected)?;
        connection.ask(&format!("PRICE {item}")).await
    }

    #[retry]
    pub async fn price_mended(&mut self, item: &str) -> io::Result<String> {
        let mut connection = match self.kept.take() {
            Some(kept) => kept,
            None => Connection::open(self.address).await?,
        };
        let price = connection.ask(&format!("PRICE {item}")).await?;
        self.kept = Some(connection);
        Ok(price)
    }

    /// The bug: an attempt that is dropped while it stores a page has moved past that page already.
    #[retry]
    pub async fn copy_buggy(&mut self) -> io::Result<()> {
        while let Some(page) = page(self.address, self.cursor).await? {
            self.cursor += 1;
            store(self.address, &page).await?;
        }
        Ok(())
    }

    #[retry]
    pub async fn copy_mended(&mut self) -> io::Result<()> {
        while let Some(page) = page(self.address, self.cursor).await? {
            store(self.address, &page).await?;
            self.cursor += 1;
        }
        Ok(())
    }

    /// The bug: an attempt that is dropped after it has sent `COMMIT` ships the goods, and so does the next.
    #[retry(timeout = "5s")]
    pub async fn ship_buggy(&self, items: &[&str]) -> io::Result<()> {
        ship(self.address, items, "COMMIT -").await
    }

    /// The depot commits each `order` only once.
    #[retry(timeout = "5s")]
    pub async fn ship_mended(&self, order: u32, items: &[&str]) -> io::Result<()> {
        ship(self.address, items, &format!("COMMIT {order}")).await
    }

    /// It is safe, and takes more than half of its deadline.
    #[retry(deadline = "10s")]
    pub async fn take_stock(&self) -> io::Result<()> {
        for _aisle in 0..3 {
            tokio::time::sleep(Duration::from_secs(2)).await;
        }
        Ok(())
    }

    /// A transaction that must not run twice. It is right all the same, because it is retried only
    /// after contention, and the depot has then rolled it back.
    #[retry(when = |error| error.kind() == ErrorKind::ResourceBusy, inject_faults = false)]
    pub async fn reserve(&self, item: &str) -> io::Result<()> {
        match &*ask(self.address, &format!("RESERVE {item}")).await? {
            "ROLLED BACK" => Err(ErrorKind::ResourceBusy.into()),
            _ => Ok(()),
        }
    }
}

async fn ask(address: SocketAddr, request: &str) -> io::Result<String> {
    Connection::open(address).await?.ask(request).await
}

/// One transaction, with a statement for each item.
async fn ship(address: SocketAddr, items: &[&str], commit: &str) -> io::Result<()> {
    let mut connection = Connection::open(address).await?;
    for item in items {
        connection.ask(&format!("PRICE {item}")).await?;
    }
    connection.ask(commit).await.map(drop)
}

/// The depot keeps a set, so storing an item twice does no harm.
async fn store(address: SocketAddr, items: &str) -> io::Result<()> {
    ask(address, &format!("STORE {items}")).await.map(drop)
}

async fn page(address: SocketAddr, number: usize) -> io::Result<Option<String>> {
    let page = ask(address, &format!("PAGE {number}")).await?;
    Ok(Some(page).filter(|page| !page.is_empty()))
}
