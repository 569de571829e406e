#![no_main]

fuzz::target!(patch);
