#![no_main]

fuzz::target!(save_game);
