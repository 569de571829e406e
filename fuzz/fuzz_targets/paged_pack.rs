#![no_main]

fuzz::target!(paged_pack);
