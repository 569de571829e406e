//! What holds for any table holds for any xlsx. An input is the parts of one, which are zipped here.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::{joined, parts, table};

const PARTS: [(&str, &str); 6] = [
    (
        "xl/worksheets/sheet1.xml",
        r#"<worksheet><dimension ref="A1:E3"/><sheetData>
<row r="1"><c r="A1" t="s"><v>0</v></c><c r="B1" t="s"><v>1</v></c><c t="str"><v>label</v></c><c t="str"><v>has_roof</v></c></row>
<row r="2" hidden="1"><c r="A2" t="inlineStr"><is><t>rally</t></is></c><c r="B2" s="1"><f>1/4</f><v>0.25</v></c>
<c r="C2" t="str"><v>a_x000D_b</v></c><c r="D2" t="b"><v>0</v></c></row>
<row r="3"><c r="A3" t="str"><v>new</v></c><c r="C3" s="0"><v>45000.5</v></c></row>
</sheetData><mergeCells><mergeCell ref="C3:C4"/></mergeCells></worksheet>"#,
    ),
    (
        "xl/sharedStrings.xml",
        r#"<sst uniqueCount="2"><si><t>id</t></si><si><r><t>ma</t></r><r><t>ss</t></r></si></sst>"#,
    ),
    (
        "xl/styles.xml",
        r#"<styleSheet><numFmts><numFmt numFmtId="164" formatCode="0%"/></numFmts>
<cellXfs><xf numFmtId="0"/><xf numFmtId="164"/><xf numFmtId="14"/></cellXfs></styleSheet>"#,
    ),
    (
        "xl/workbook.xml",
        r#"<workbook xmlns:r="r"><sheets><sheet name="Cars" sheetId="1" r:id="a"/></sheets></workbook>"#,
    ),
    (
        "xl/_rels/workbook.xml.rels",
        r#"<Relationships><Relationship Id="a" Target="worksheets/sheet1.xml"
Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet"/></Relationships>"#,
    ),
    (
        "_rels/.rels",
        r#"<Relationships><Relationship Id="a" Target="xl/workbook.xml"
Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"/></Relationships>"#,
    ),
];

pub fn seeds() -> Vec<Vec<u8>> {
    vec![joined(&PARTS.map(|(_, text)| text.as_bytes()))]
}

pub fn run(input: &[u8]) {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for ((name, _), content) in PARTS.iter().zip(parts(input)) {
        zip.start_file(*name, options).unwrap();
        zip.write_all(content).unwrap();
    }
    table::run(zip.finish().unwrap().get_ref());
}
