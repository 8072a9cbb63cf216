recipe!("One setup for a whole project");

use reattempt::test_util::VirtualTime;

#[tokio::test]
async fn functions_and_expressions_retry_alike() {
    let (time, folder) = (VirtualTime::start(), tempfile::tempdir().unwrap());
    let config = folder.path().join("address");
    assert_eq!(connect_as_configured(&config).await.unwrap_err().kind(), io::ErrorKind::NotFound);
    assert_eq!(time.waits().len(), 0);

    // The port is ours, and refuses connections until it listens.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let address = socket.local_addr().unwrap().to_string();
    fs::write(&config, &address).unwrap();
    assert!(connect(&address).is_err() && connect_as_configured(&config).await.is_err());
    assert_eq!((time.waits_of("connect").len(), time.waits().len()), (3, 6));

    let _listener = socket.listen(8).unwrap();
    assert!(connect(&address).is_ok() && connect_as_configured(&config).await.is_ok());
}

#[test]
fn a_site_adds_options_of_its_own_and_keeps_its_line() {
    let time = VirtualTime::start();
    let fail = |n| {
        Err::<(), _>(io::Error::from(
            [io::ErrorKind::Other, io::ErrorKind::BrokenPipe][n as usize - 1],
        ))
    };
    let line = line!() + 1;
    let outcome = with_retries!(except = io::ErrorKind::BrokenPipe, attempt = n, || fail(n));
    assert_eq!(outcome.unwrap_err().kind(), io::ErrorKind::BrokenPipe);
    assert_eq!(time.waits_of(&format!("{}:{line}", file!())).len(), 1);
}
