#![no_main]

fuzz::target!(workbook);
