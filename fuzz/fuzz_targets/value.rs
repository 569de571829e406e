#![no_main]

fuzz::target!(value);
