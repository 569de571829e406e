//! `adopt`, and `reparent --drop-equal`.

use std::fs;

use serde_json::{Value, json};

use crate::{asset, data, ids, project, rows};

const ALPS: &str =
    r#"(laps: 3, weather: Rain(intensity: 2.5), pickups: ["Nitro", ("Nitro")], briefing: "Up")"#;

#[test]
fn files_are_adopted_all_or_none_and_become_a_hierarchy() {
    let folder = project();
    let folder = folder.path();
    fs::write(folder.join("alps.ron"), ALPS).unwrap();
    fs::write(folder.join("long.ron"), ALPS.replace("laps: 3", "laps: 9")).unwrap();
    fs::write(folder.join("bad.yaml"), "weather: Clear\nlaps: many").unwrap();

    let (status, _, errors) = asset(folder, &["adopt", "Track", "alps.ron", "bad.yaml"]);
    assert!(status == 1 && errors.contains("bad.yaml:2:7: `laps`"), "{errors}");
    assert_eq!(
        rows(folder, &["adopt", "Track", "alps.ron", "--dry-run"]),
        [json!({"id": "alps", "source": "alps.ron"})]
    );
    assert!(ids(folder, &["list", "--type", "Track"]).is_empty());

    assert_eq!(
        ids(folder, &["adopt", "Track", "alps.ron", "long.ron", "--prefix", "t-"]),
        ["t-alps", "t-long"]
    );
    let before = data(folder, "t-long");
    rows(folder, &["reparent", "t-long", "t-alps", "--drop-equal"]);
    let file: Value = serde_json::from_slice(
        &fs::read(folder.join("content/main/assets/t-long.asset.json")).unwrap(),
    )
    .unwrap();
    assert_eq!((&file["data"], data(folder, "t-long")), (&json!({"laps": 9}), before));
}
