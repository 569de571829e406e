//! Widgets that a game gives its own types.

use asset_registry::__private::linked_extensions;
use asset_registry::{Asset, Descriptor, Value, reflect};
use egui::Ui;

/// Shows every value of a type with your function `fn(&mut egui::Ui, &mut YourType) -> bool`,
/// which says whether it has changed the value. It registers at link time.
///
/// ```
/// use asset_editor::egui;
///
/// #[derive(asset_registry::Asset, Clone)]
/// struct Stars(u8);
///
/// fn stars(ui: &mut egui::Ui, stars: &mut Stars) -> bool {
///     (1..=5).any(|count| ui.selectable_value(&mut stars.0, count, "★").changed())
/// }
///
/// asset_editor::register_widget!(Stars, stars);
/// ```
#[macro_export]
macro_rules! register_widget {
    ($type:ty, $function:expr) => {
        const _: () = {
            $crate::__private::submit_extension!(&$crate::__private::CustomWidget::of::<$type>(
                |ui, value| $crate::__private::typed::<$type>(ui, value, $function)
            ));
        };
    };
}

/// It returns the value before and after, if it has changed it.
pub(crate) type Show = fn(&mut Ui, &Value) -> Option<[Value; 2]>;

#[doc(hidden)]
pub struct CustomWidget {
    describe: fn() -> &'static Descriptor,
    show: Show,
}

#[allow(missing_docs)]
impl CustomWidget {
    pub const fn of<T: Asset>(show: Show) -> CustomWidget {
        CustomWidget { describe: T::reflect_describe, show }
    }
}

#[doc(hidden)]
pub fn typed<T: Asset>(
    ui: &mut Ui,
    value: &Value,
    show: fn(&mut Ui, &mut T) -> bool,
) -> Option<[Value; 2]> {
    let read = || reflect::from_value::<T>(value);
    let mut edited = read()
        .map_err(|error| ui.colored_label(ui.visuals().error_fg_color, error.to_string()))
        .ok()?;
    show(ui, &mut edited).then_some(())?;
    Some([reflect::to_value(&read().ok()?).ok()?, reflect::to_value(&edited).ok()?])
}

pub(crate) fn widget_for(type_name: &str) -> Option<Show> {
    linked_extensions::<CustomWidget>()
        .find(|it| (it.describe)().name() == type_name)
        .map(|it| it.show)
}

/// `whole` with a widget's change. The fields that the type does not know stay.
pub(crate) fn carried(whole: &Value, [before, after]: [&Value; 2]) -> Value {
    let (Some(mut fields), Some(old), Some(new)) =
        (whole.as_object().cloned(), before.as_object(), after.as_object())
    else {
        return after.clone();
    };
    fields.retain(|key, _| new.contains(key) || !old.contains(key));
    for (key, value) in new.iter().filter(|(key, it)| old.get(*key) != Some(it)) {
        let kept =
            fields.get(key).zip(old.get(key)).map(|(whole, old)| carried(whole, [old, value]));
        fields.insert(key, kept.unwrap_or_else(|| value.clone()));
    }
    fields.into()
}
