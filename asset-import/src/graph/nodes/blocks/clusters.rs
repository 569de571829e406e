//! Finds the shape of the colours in a block.
//!
//! The encoders use only the four basic operations on floats, whose results are the same everywhere.

/// Sixteen pixels of RGBA, by rows.
pub(super) type Block = [[u8; 4]; 16];

pub(super) type Point = [f32; 4];

/// Some pixels of a block, as a bit for each.
pub(super) type Subset = u16;

pub(super) fn members(subset: Subset) -> impl Iterator<Item = usize> + Clone {
    (0..16).filter(move |pixel| subset >> pixel & 1 == 1)
}

pub(super) fn dot(first: Point, second: Point) -> f32 {
    first[0] * second[0] + first[1] * second[1] + first[2] * second[2] + first[3] * second[3]
}

pub(super) fn minus(first: Point, second: Point) -> Point {
    std::array::from_fn(|channel| first[channel] - second[channel])
}

/// `start` plus `amount` times `direction`.
pub(super) fn moved(start: Point, direction: Point, amount: f32) -> Point {
    std::array::from_fn(|channel| start[channel] + direction[channel] * amount)
}

pub(super) fn mean(points: &[Point; 16], subset: Subset) -> Point {
    let sum = members(subset).fold([0.0; 4], |sum, pixel| moved(sum, points[pixel], 1.0));
    sum.map(|value| value / subset.count_ones().max(1) as f32)
}

/// The ends of the line along which the points spread most.
pub(super) fn line(points: &[Point; 16], subset: Subset) -> [Point; 2] {
    let centre = mean(points, subset);
    let offsets = members(subset).map(|pixel| minus(points[pixel], centre));
    let mut covariance = [[0.0; 4]; 4];
    for offset in offsets.clone() {
        for (row, amount) in covariance.iter_mut().zip(offset) {
            *row = moved(*row, offset, amount);
        }
    }
    let widest = (0..4).max_by(|&a, &b| covariance[a][a].total_cmp(&covariance[b][b]));
    let mut axis = covariance[widest.unwrap_or_default()];
    if dot(axis, axis) == 0.0 {
        return [centre; 2];
    }
    // Multiplying by the covariance again and again turns a direction towards its main axis.
    for _ in 0..4 {
        let largest = axis.iter().fold(0.0_f32, |largest, value| largest.max(value.abs()));
        axis = covariance.map(|row| dot(row, axis) / largest);
    }
    let places = offsets.map(|offset| dot(offset, axis) / dot(axis, axis));
    [places.clone().fold(0.0, f32::min), places.fold(0.0, f32::max)]
        .map(|place| moved(centre, axis, place))
}

/// One of two groups of points that lie close together.
pub(super) fn split(points: &[Point; 16]) -> Subset {
    let mut centres = line(points, Subset::MAX);
    let mut subset = 0;
    for _ in 0..3 {
        subset = 0;
        for (pixel, point) in points.iter().enumerate() {
            let [first, second] = centres.map(|centre| minus(*point, centre));
            subset |= Subset::from(dot(second, second) < dot(first, first)) << pixel;
        }
        centres = [mean(points, !subset), mean(points, subset)];
    }
    subset
}
