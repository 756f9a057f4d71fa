#[elicit(range = 1024..=65535)]
pub struct Port(u16);
