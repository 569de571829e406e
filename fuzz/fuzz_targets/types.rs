#![no_main]

fuzz::target!(types);
