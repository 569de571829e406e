//! `check`, `table` and `schema`.

use std::fs;

use serde_json::{Value, json};

use crate::{asset, data, project, rows};

#[test]
fn check_shows_the_line_of_a_problem_even_in_the_project_file() {
    let folder = project();
    let root = folder.path();
    let text = "{\"id\": \"x\", \"type\": \"Track\",\n \"data\": {\"laps\": 100}}";
    fs::write(root.join("content/main/assets/x.json"), text).unwrap();
    let (status, output, _) = asset(root, &["check"]);
    assert!(
        status == 1
            && output.contains("  2 |  \"data\": {\"laps\": 100}}\n    |                   ^"),
        "{output}"
    );
    fs::write(root.join("content/asset-project.json"), "{\n\"roots\": [1]}").unwrap();
    let (status, output, _) = asset(root, &["--json", "check"]);
    let problem: Value = serde_json::from_str(&output).unwrap();
    assert_eq!(
        (status, &problem["file"], &problem["source_line"]),
        (1, &json!("asset-project.json"), &json!("\"roots\": [1]}"))
    );
}

#[test]
fn a_table_goes_out_and_comes_back() {
    let folder = project();
    let root = folder.path();
    rows(root, &["derive", "BulletVehicle", "--id", "rally"]);
    for file in ["cars.csv", "cars.tsv"] {
        assert_eq!(rows(root, &["table", "export", "BulletVehicle", file]), [json!({"rows": 2})]);
        assert!(rows(root, &["table", "import", "BulletVehicle", file]).is_empty());
    }
    fs::write(root.join("cars.csv"), "id;Body Mass\nrally;950,5\n").unwrap();
    let import = ["table", "import", "BulletVehicle", "cars.csv"];
    let planned = rows(root, &[&import[..], &["--dry-run"]].concat());
    assert_eq!(planned[0]["changes"], json!([{"path": "data.body.mass", "new": 950.5}]));
    assert_eq!(data(root, "rally")["body"]["mass"], 1200.0);
    assert_eq!(
        (rows(root, &import), &data(root, "rally")["body"]["mass"]),
        (planned, &json!(950.5))
    );

    fs::write(root.join("cars.csv"), "id,boost\nrally,1\nnew,4\nother,x\n").unwrap();
    let (status, _, errors) = asset(root, &import);
    assert!(
        status == 1 && errors.contains("row 3, column B") && errors.contains("row 4, column B"),
        "{errors}"
    );
    assert_eq!(data(root, "rally")["boost"], 0.0);
    assert_eq!(asset(root, &["table", "export", "Nitro", "content/asset-project.json"]).0, 1);
}

#[test]
fn every_demo_asset_fits_the_schema_and_a_spoilt_one_does_not() {
    let folder = project();
    let root = folder.path();
    rows(root, &["new", "Track", "--id", "alps"]);
    rows(
        root,
        &[
            "set",
            "alps",
            "",
            r#"{"weather": {"$variant": "Rain", "intensity": 5}, "pickups": ["Nitro"]}"#,
        ],
    );
    rows(root, &["derive", "BulletVehicle", "--id", "rally"]);
    rows(root, &["set", "rally", "wheels[1].radius", "0.5"]);
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.add_resource("file:///schema.json", rows(root, &["schema"]).remove(0)).unwrap();
    let schema = compiler.compile("file:///schema.json", &mut schemas).unwrap();
    let assets = rows(root, &["list"]);
    assert_eq!(assets.len(), 7);
    for row in assets {
        let text = fs::read(root.join("content").join(row["file"].as_str().unwrap())).unwrap();
        let mut file: Value = serde_json::from_slice(&text).unwrap();
        schemas.validate(&file, schema).unwrap_or_else(|error| panic!("{error:#}"));
        *file["data"].as_object_mut().unwrap().values_mut().next().unwrap() = json!([[]]);
        assert!(schemas.validate(&file, schema).is_err(), "{file}");
    }
}

#[test]
fn no_verb_replaces_a_projects_own_file() {
    let folder = project();
    let root = folder.path();
    let packages = r#"{"packages": [{"name": "main"}, {"name": "far", "path": "../far"}]}"#;
    fs::write(root.join("content/asset-project.json"), packages).unwrap();
    fs::create_dir(root.join("far")).unwrap();
    fs::write(root.join("a.csv"), "a\n1").unwrap();
    fs::write(
        root.join("a.svg"),
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>"#,
    )
    .unwrap();
    let image = rows(root, &["import", "a.svg"])[0]["id"].as_str().unwrap().to_owned();
    rows(root, &["export", &image, "a.png"]);
    rows(root, &["import", "a.csv", "a.png", "--package", "far"]);
    rows(root, &["keygen", "sign", "key"]);
    let own = [
        "content/asset-project.json",
        "content/asset-types.json",
        "content/lacking/../main/main.manifest.json",
        "content/main/assets/RigidBody.asset.json",
        "content/main/assets/new.json",
        "far/sources/a.csv",
        "far/sources/a.png",
    ];
    let verbs: [&[&str]; 4] =
        [&["schema"], &["pack"], &["table", "export", "Track"], &["export", &image]];
    for (verb, file) in verbs.iter().flat_map(|verb| own.map(|file| (verb, file))) {
        let before = fs::read(root.join(file)).ok();
        let (status, _, errors) = asset(root, &[verb, &[file][..]].concat());
        assert!(status == 1 && errors.contains("project's own files"), "{verb:?} {file}: {errors}");
        assert_eq!(fs::read(root.join(file)).ok(), before);
    }
    assert_eq!(asset(root, &["keygen", "encrypt", own[4]]).0, 1);
    assert!(asset(root, &["pack", "key", "--sign", "key"]).2.contains("reads this file too"));
    for _ in 0..2 {
        rows(root, &["schema", "content/asset.schema.json"]);
        rows(root, &["export", &image, "content/main/a.png"]);
    }
}
