//! Literals of generated values go through rustc, and the program prints the values back.

use std::fmt::{Debug, Write};
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use elicit_runtime::ToCodeLiteral;
use proptest::prelude::{Arbitrary, Strategy, any};
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

/// The body of `main`, and what it must print.
#[derive(Default)]
struct Program {
    body: String,
    output: String,
}

impl Program {
    fn print<T: ToCodeLiteral + Debug>(&mut self, ty: &str, value: &T) {
        let code = value.to_code_literal().unwrap();
        assert_eq!(code.dependencies(), []);
        writeln!(
            self.body,
            "let value: {ty} = {code}; println!(\"{{value:?}}\");"
        )
        .unwrap();
        writeln!(self.output, "{value:?}").unwrap();
    }

    fn sample<T: Arbitrary + ToCodeLiteral>(&mut self, ty: &str, count: usize) {
        let mut runner = TestRunner::deterministic();
        for _ in 0..count {
            self.print(ty, &any::<T>().new_tree(&mut runner).unwrap().current());
        }
    }

    fn run(&self) -> String {
        let directory =
            Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("literals-{}", std::process::id()));
        fs::create_dir_all(&directory).unwrap();
        let imports = "use std::{borrow::Cow, collections::*, net::*, num::NonZero, path::PathBuf, sync::Arc, time::Duration};";
        fs::write(
            directory.join("main.rs"),
            format!("{imports}\nfn main() {{\n{}}}", self.body),
        )
        .unwrap();
        let built = Command::new(env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()))
            .args(["--edition=2024", "-Dwarnings", "main.rs"])
            .current_dir(&directory)
            .output()
            .unwrap();
        assert!(
            built.status.success(),
            "{}",
            String::from_utf8_lossy(&built.stderr)
        );
        let ran = Command::new(directory.join("main")).output().unwrap();
        fs::remove_dir_all(directory).unwrap();
        String::from_utf8(ran.stdout).unwrap()
    }
}

#[test]
fn literals_of_the_standard_types_compile_and_equal_their_values() {
    use std::borrow::Cow;
    use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
    use std::net::{IpAddr, SocketAddrV4};
    use std::num::NonZero;
    use std::path::PathBuf;
    use std::sync::Arc;
    use std::time::Duration;

    let mut program = Program::default();
    macro_rules! edges {
        ($($ty:ty = $value:expr;)*) => {$(program.print::<$ty>(stringify!($ty), &$value);)*};
    }
    macro_rules! samples {
        ($($count:literal of $ty:ty;)*) => {$(program.sample::<$ty>(stringify!($ty), $count);)*};
    }
    edges! {
        String = "\"'{}\\ \0\r\n\t\u{7f}\u{202e}\u{2066} */ 日本語".to_owned();
        [char; 4] = ['\'', '"', '\\', '\u{202e}'];
        (i64, i128, u128) = (i64::MIN, i128::MIN, u128::MAX);
        [f64; 6] = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -0.0, f64::MAX, 5e-324];
        ((), (u8,), [u8; 0]) = ((), (1,), []);
        (Vec<u8>, BTreeMap<u8, u8>, HashSet<u8>, Arc<[u8]>, Box<[u8]>) = Default::default();
        HashMap<String, HashSet<u8>> = HashMap::from([("a".to_owned(), HashSet::from([1]))]);
        (Box<str>, Arc<str>, Cow<str>, PathBuf) = ("a".into(), "b".into(), "c".into(), "d\\\"e".into());
    }
    samples! {
        40 of (String, char, f32, f64);
        10 of (i8, u16, isize, i128, bool, Duration, NonZero<i32>);
        10 of (IpAddr, SocketAddrV4, Option<Box<Arc<u8>>>);
        2 of (Vec<Option<i16>>, VecDeque<u8>, BTreeSet<char>, BTreeMap<u8, bool>);
    }
    assert_eq!(program.run(), program.output);
}
