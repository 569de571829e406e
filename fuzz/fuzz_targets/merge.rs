#![no_main]

fuzz::target!(merge);
