#![no_main]

fuzz::target!(adopt);
