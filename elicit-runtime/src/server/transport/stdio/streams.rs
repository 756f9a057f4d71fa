//! Takes the process's standard streams for the protocol.

use std::io::{self, Read};

use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};

pub(super) type Reader = Box<dyn AsyncRead + Send + Unpin>;
pub(super) type Writer = Box<dyn AsyncWrite + Send + Unpin>;

/// As much as a pipe holds.
pub(super) const BUFFER_BYTES: usize = 64 << 10;

/// Leaves the process with an empty stdin, and with stderr as its stdout.
///
/// Hosts give a server pipes, or socket pairs if they run on Node. Both are driven by tokio's
/// reactor, which spares each message a hop to another thread.
#[cfg(unix)]
pub(super) fn take() -> io::Result<(Reader, Writer)> {
    use std::fs::File;
    use std::os::fd::{AsFd, OwnedFd};
    use std::os::unix::fs::FileTypeExt;

    use tokio::net::UnixStream;
    use tokio::net::unix::pipe;

    let socket = |file: File| {
        let socket = std::os::unix::net::UnixStream::from(OwnedFd::from(file));
        socket.set_nonblocking(true)?;
        UnixStream::from_std(socket)
    };
    let input = File::from(io::stdin().as_fd().try_clone_to_owned()?);
    let output = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    rustix::stdio::dup2_stdin(File::open("/dev/null")?)?;
    rustix::stdio::dup2_stdout(io::stderr())?;
    let reader: Reader = match input.metadata()?.file_type() {
        kind if kind.is_fifo() => Box::new(pipe::Receiver::from_file(input)?),
        kind if kind.is_socket() => Box::new(socket(input)?),
        _ => read_on_thread(input)?,
    };
    let writer: Writer = match output.metadata()?.file_type() {
        kind if kind.is_fifo() => Box::new(pipe::Sender::from_file(output)?),
        kind if kind.is_socket() => Box::new(socket(output)?),
        _ => Box::new(tokio::fs::File::from_std(output)),
    };
    Ok((reader, writer))
}

#[cfg(not(unix))]
pub(super) fn take() -> io::Result<(Reader, Writer)> {
    Ok((read_on_thread(io::stdin())?, Box::new(tokio::io::stdout())))
}

/// A read on tokio's own threads cannot be cancelled, and would keep the process from exiting.
fn read_on_thread(mut source: impl Read + Send + 'static) -> io::Result<Reader> {
    let (reader, mut writer) = tokio::io::duplex(BUFFER_BYTES);
    let runtime = tokio::runtime::Handle::current();
    std::thread::Builder::new().spawn(move || {
        let mut buffer = vec![0; BUFFER_BYTES];
        while let Ok(len @ 1..) = source.read(&mut buffer)
            && runtime.block_on(writer.write_all(&buffer[..len])).is_ok()
        {}
    })?;
    Ok(Box::new(reader))
}
