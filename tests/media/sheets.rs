//! Sprite sheets that other tools wrote.
