use elicit_runtime::elicit;

#[elicit(tool)]
async fn count() -> u8 {
    let count = std::rc::Rc::new(1);
    async {}.await;
    *count
}

fn main() {}
