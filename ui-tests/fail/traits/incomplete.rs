use elicit_runtime::Elicit;

#[derive(serde::Serialize, serde::Deserialize, Elicit)]
struct Note(String);

fn store<T: elicit_runtime::ElicitComplete>() {}

fn serve() {
    store::<Note>();
}

fn main() {}
