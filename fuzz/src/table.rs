//! Any table is imported whole or not at all, and importing an export then changes nothing.

use std::fs;

use asset_registry::{DecimalMark, TableOptions};

use crate::{garage, shown};

pub fn seeds() -> Vec<Vec<u8>> {
    let folder = garage::create();
    let db = garage::options().open(&folder).unwrap();
    let export = |(name, mark)| {
        let file = folder.path().join(name);
        db.export_table("Car", &file, &TableOptions::default().decimal_mark(mark)).unwrap();
        fs::read(file).unwrap()
    };
    let typed = [
        "sep=;\nCars\nid;prototype;Weight (kg);price;has roof\nnew;base;1.234,5;1 000;WAHR\n",
        "id,label,top_speed,warm_up,gears,tint[0]\nrally,'=1,50%,1.5,\"[1,2]\",1e-3\n# note\n",
        "id|motor|motor.power|hubs.mid.radius|extras.z|tows\nbase|Petrol|3|0.5|2|rally\n",
        "id,$name,group,cargo,cargo.radius,spare,seat,notes\nnew,New,A,Hub,1,null,2,\"\"\"\"\"\"\n",
    ];
    let exports = [("a.csv", DecimalMark::Comma), ("a.tsv", DecimalMark::Point)].map(export);
    exports.into_iter().chain(typed.map(Vec::from)).collect()
}

pub fn run(input: &[u8]) {
    let (folder, options) = (garage::create(), TableOptions::default());
    let (mut db, file) = (garage::options().open(&folder).unwrap(), folder.path().join("a.csv"));
    fs::write(&file, input).unwrap();
    if shown(db.import_table("Car", &file, &options)).is_none() {
        return assert!(db.unsaved().is_empty());
    }
    if shown(db.export_table("Car", &file, &options)).is_some() {
        assert_eq!(db.import_table("Car", &file, &options).unwrap().imported, []);
    }
}
