/// The file is open.
#[elicit(prop)]
pub struct Opened;

#[elicit(tool)]
pub fn open(path: &Path) -> io::Result<(Handle<File>, Established<Opened>)> {
    Ok((Handle::new(File::open(path)?), Opened::established()))
}

#[elicit(tool)]
pub fn append(#[elicit(handle)] to: &mut File, #[elicit(take)] from: File) -> io::Result<u64> {
    io::copy(&mut &from, to)
}
