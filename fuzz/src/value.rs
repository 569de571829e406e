//! A `Value` prints as text that parses to the same value, and may be read as any type.

use asset_registry::{Value, reflect};

use crate::garage::{self, Car};
use crate::shown;

pub fn seeds() -> Vec<Vec<u8>> {
    let data = |(_, file): (&str, &str)| file.parse::<Value>().unwrap()["data"].to_string();
    let others = ["-1.5e-7", r#"["\u00e9\ud83d\ude00\n", 1e400, 0.10, /* a */ {"$$": 1,}]"#];
    garage::ASSETS.map(data).map(Vec::from).into_iter().chain(others.map(Vec::from)).collect()
}

pub fn run(input: &[u8]) {
    let Some(value) = str::from_utf8(input).ok().and_then(|it| shown(it.parse::<Value>())) else {
        return;
    };
    for text in [value.to_string(), format!("{value:#}")] {
        assert_eq!(text.parse::<Value>().unwrap(), value);
    }
    let _ = (value.summary(), value.as_f64(), value.as_integer::<i128>());
    if let Some(car) = shown(reflect::from_value::<Car>(&value)) {
        let Some(written) = shown(reflect::to_value(&car)) else { return };
        let again = reflect::from_value::<Car>(&written).unwrap();
        assert_eq!(reflect::to_value(&again).unwrap(), written);
    }
}
