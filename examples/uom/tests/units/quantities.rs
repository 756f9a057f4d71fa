//! Quantities, their arithmetic and their emitted programs, against uom itself.

use elicit_runtime::testing::{Value, json};
use uom::si::f64::{Length, Time};
use uom::si::{length, time, velocity};

use crate::Session;

impl Session {
    async fn units() -> Self {
        Self::start(example_uom::server()).await
    }

    /// Makes a quantity from words such as `length 100 ft`.
    async fn make(&mut self, words: &str) -> Result<Value, String> {
        let words: Vec<_> = words.splitn(3, ' ').collect();
        let arguments = json!({ "value": words[1], "unit": words[2] });
        self.call(&format!("{}__new", words[0]), arguments).await
    }

    async fn apply(&mut self, tool: &str, left: &Value, right: &Value) -> Result<Value, String> {
        let arguments = json!({ "left": left["handle"], "right": right["handle"] });
        self.call(tool, arguments).await
    }

    async fn compute(&mut self, left: &str, tool: &str, right: &str) -> Result<Value, String> {
        let (left, right) = (self.make(left).await?, self.make(right).await?);
        self.apply(tool, &left, &right).await
    }

    async fn get(&mut self, kept: &Value, unit: &str) -> Result<Value, String> {
        let tool = format!("{}__get", kept["quantity"].as_str().unwrap());
        let arguments = json!({ "handle": kept["handle"], "unit": unit });
        self.call(&tool, arguments).await
    }

    /// Builds and runs the quantity's program.
    async fn printed(&mut self, kept: &Value) -> String {
        let tool = format!("{}__emit", kept["quantity"].as_str().unwrap());
        let project = self.call(&tool, json!({ "handle": kept["handle"] })).await;
        let project = project.unwrap();
        let text = |key: &str| project[key].as_str().unwrap().to_owned();
        let binary = testbed::project!(text("main_rs"), text("cargo_toml")).build();
        assert_eq!(binary.warnings(), "");
        binary.run()
    }
}

fn shown(kept: &Value) -> String {
    let (value, unit) = (kept["value"].as_f64(), kept["unit"].as_str());
    format!("{} {}\n", value.unwrap(), unit.unwrap())
}

#[tokio::test]
async fn feet_over_seconds_are_a_velocity_here_and_in_the_emitted_program() {
    let mut session = Session::units().await;
    let speed = session.compute("length 100 ft", "qty__div", "time 9.58 s");
    let speed = speed.await.unwrap();
    let expected = Length::new::<length::foot>(100.0) / Time::new::<time::second>(9.58);
    assert_eq!(speed["quantity"], "velocity");
    assert_eq!(session.get(&speed, "m/s").await, Ok(json!(expected.value)));
    let mph = session.get(&speed, "miles per hour").await.unwrap();
    assert!((mph.as_f64().unwrap() - expected.get::<velocity::mile_per_hour>()).abs() < 1e-12);

    let printed = session.printed(&speed).await;
    assert_eq!(printed, shown(&speed));
    assert!(
        printed.starts_with("3.18") && printed.ends_with(" m/s\n"),
        "{printed}"
    );
}

#[tokio::test]
async fn a_program_keeps_grouping_and_storage_types_and_stays_small() {
    let mut session = Session::units().await;
    let sum = session.compute("length_f32 0.1 m", "length_f32__add", "length_f32 -3 in");
    let (sum, side) = (
        sum.await.unwrap(),
        session.make("length 2 yd").await.unwrap(),
    );
    let rest = session.apply("qty__sub", &side, &sum).await.unwrap();
    let mut area = session.apply("qty__mul", &rest, &sum).await.unwrap();
    assert_eq!(session.printed(&area).await, shown(&area));
    for _ in 0..80 {
        area = session.apply("qty__add", &area, &area).await.unwrap();
    }
    assert_eq!(session.printed(&area).await, shown(&area));
}

#[tokio::test]
async fn a_result_lands_under_its_quantity() {
    let mut session = Session::units().await;
    for (left, tool, right, quantity, value) in [
        (
            "length 1 km",
            "length__add",
            "length 5 meters",
            "length",
            1005.0,
        ),
        ("time 1 hour", "qty__sub", "time 1 min", "time", 3540.0),
        (
            "velocity 6 m/s",
            "qty__div",
            "time 2 s",
            "acceleration",
            3.0,
        ),
        ("mass 2 kg", "qty__mul", "acceleration 3 m/s²", "force", 6.0),
        ("force 2 N", "qty__mul", "length 3 m", "energy", 6.0),
        ("energy 6 kJ", "qty__div", "time 2 s", "power", 3000.0),
        ("power 2 W", "qty__div", "energy 4 J", "frequency", 0.5),
        ("area 2 m²", "qty__mul", "length 3 m", "volume", 6.0),
        ("volume 6 m³", "qty__div", "volume 3 m³", "ratio", 2.0),
        (
            "length_f32 1 m",
            "qty__add",
            "length_f32 0.1 m",
            "length_f32",
            1.1,
        ),
        ("length_f32 1 m", "qty__add", "length 2 m", "length", 3.0),
        ("length_f32 2 m", "qty__mul", "length_f32 3 m", "area", 6.0),
    ] {
        let kept = session.compute(left, tool, right).await.unwrap();
        assert_eq!(kept["quantity"], quantity);
        assert_eq!(kept["value"], value, "{left} {tool} {right}");
        let unit = kept["unit"].as_str().unwrap();
        assert_eq!(session.get(&kept, unit).await, Ok(json!(value)));
    }
}

#[tokio::test]
async fn every_listed_unit_goes_by_each_of_its_names() {
    let mut session = Session::units().await;
    let units = session.call("velocity__units", json!({})).await.unwrap();
    let units = units.as_array().unwrap();
    assert_eq!(units.len(), velocity::units().count());
    for name in units.iter().flat_map(|names| names.as_array().unwrap()) {
        let name = name.as_str().unwrap();
        let kept = session.make(&format!("velocity 4 {name}")).await.unwrap();
        assert_eq!(session.get(&kept, name).await, Ok(json!(4.0)), "{name}");
    }
}

#[tokio::test]
async fn a_mistake_is_an_error_that_names_it() {
    let mut session = Session::units().await;
    for (left, tool, right, expected) in [
        (
            "length 1 m",
            "qty__add",
            "time 1 s",
            "length + time differ: m and s.",
        ),
        (
            "force 1 N",
            "qty__sub",
            "ratio 1 %",
            "differ: m·kg·s^-2 and 1.",
        ),
        (
            "length 1 m",
            "qty__mul",
            "mass 1 kg",
            "in m·kg, for which no quantity",
        ),
        ("length 1 m", "qty__div", "time 0 s", "`right` is zero"),
        (
            "length 1e200 m",
            "qty__mul",
            "length 1e200 m",
            "too large for `f64`",
        ),
        (
            "length_f32 1e38 km",
            "qty__add",
            "length 1 m",
            "too large for `f32`",
        ),
        (
            "length 1 feat",
            "qty__add",
            "length 1 m",
            "The nearest are `feet`",
        ),
        (
            "length 1 kg",
            "qty__add",
            "length 1 m",
            "`kg` is not a unit of length",
        ),
        (
            "length 1 m",
            "length__add",
            "time 1 s",
            "`right` is not a handle to a `length`",
        ),
    ] {
        let text = session.compute(left, tool, right).await.unwrap_err();
        assert!(text.contains(expected), "{text}");
    }
    let work = json!({ "work": { "height_meters": 1 } });
    let task = json!({ "handle": session.call("fall__spawn", work).await.unwrap() });
    let text = session.apply("qty__add", &task, &task).await.unwrap_err();
    assert_eq!(text, "`left` is not a handle to a quantity.");
}
