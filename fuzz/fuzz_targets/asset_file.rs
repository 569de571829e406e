#![no_main]

fuzz::target!(asset_file);
