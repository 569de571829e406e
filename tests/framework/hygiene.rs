//! The macros work whatever names the user's module has taken.

#![deny(warnings)]

mod shadowed {
    #![no_implicit_prelude]
    #![allow(dead_code, non_camel_case_types)]

    use ::asset_registry::prelude::*;

    pub struct Result;
    pub struct Option;
    pub struct Some;
    pub struct None;
    pub struct Ok;
    pub struct Box;
    pub struct Vec;
    pub struct String;
    pub struct usize;
    pub trait Default {}
    pub trait Send {}
    mod std {}
    mod core {}

    #[asset_trait]
    #[click_support(action = "poke")]
    pub trait Shadowy {
        fn poke(&mut self) -> bool;

        #[action]
        fn field(&mut self) {}
    }

    #[derive(Asset, ::std::clone::Clone, ::std::default::Default)]
    #[component_type(init = "clone")]
    #[asset_selector(filter = Shadowy)]
    #[asset(implements(Shadowy))]
    pub struct Shadow {
        #[asset(range = 0..10, default = 3, on_change = "clone")]
        pub r#type: u8,
        #[asset(serde)]
        pub index: u8,
        #[asset(skip)]
        pub parts: u8,
    }

    impl Shadow {
        fn clone(&mut self) {
            self.r#type = 7;
        }
    }

    impl Shadowy for Shadow {
        fn poke(&mut self) -> bool {
            true
        }
    }

    #[derive(Asset, ::std::clone::Clone)]
    pub enum ShadowChoice<T> {
        None,
        Some(T),
        Ok { value: Shadow },
    }

    #[derive(Asset, ::std::clone::Clone)]
    pub enum Never {}
}

macro_rules! declare {
    ($name:ident, $field:ident: $kind:ty, $range:expr, $init:literal) => {
        #[derive(asset_registry::Asset, Clone, Default)]
        #[asset_registry::component_type(init = $init)]
        struct $name {
            #[asset(range = $range)]
            $field: $kind,
        }
    };
}

declare!(FromMacro, level: Option<u8>, 1..=9, "start");

impl FromMacro {
    fn start(&mut self) {
        self.level = Some(1);
    }
}

#[test]
fn types_beside_shadowed_names_work() {
    let registry = asset_registry::Registry::linked().unwrap();
    let data = |name| {
        asset_registry::reflect::to_value(&*registry.create(name).unwrap()).unwrap().to_string()
    };
    assert_eq!(data("Shadow"), r#"{"type":7,"index":0}"#);
    assert_eq!(data("FromMacro"), r#"{"level":1}"#);
    assert!(registry.create("Never").is_err());
}
