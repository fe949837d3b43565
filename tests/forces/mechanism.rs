//! A mechanism's links, on a cart that carries two sliders.

use talus::soil::{Link, Mechanism};

const ALONG_X: [f64; 6] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0];
/// The cart is 10 kg, and each slider 1 kg. A force of 12 N acts on the cart.
const CART: Mechanism = Mechanism {
    parents: &[-1, 0, 0],
    row_lengths: &[1, 2, 2],
    mass_matrix: &[12.0, 1.0, 1.0, 1.0, 1.0],
    damping: &[0.0; 3],
    axes: &[ALONG_X; 3],
    speeds: &[1.0, 2.0, 3.0],
    forces: &[12.0, 0.0, 0.0],
};

/// The velocity, the free acceleration and the mobility along x.
fn assert_link(mechanism: Mechanism, freedom: u32, expected: [f64; 3]) {
    let (velocity, dynamics) = mechanism.solve(&[Link { offset: [0.0; 3], freedom }]).unwrap()[0];
    let found = [velocity.linear[0], dynamics.free_acceleration[0], dynamics.mobility[0][0]];
    assert!(found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-12), "{found:?}");
}

#[test]
fn a_link_has_the_mobility_of_its_whole_mechanism() {
    assert_link(CART, 0, [1.0, 1.2, 0.1]);
    assert_link(CART, 2, [4.0, 0.0, 1.0]);
}

#[test]
fn stiff_damping_locks_a_joint() {
    assert_link(Mechanism { damping: &[-5.0, 1e15, 1e15], ..CART }, 1, [3.0, 1.0, 1.0 / 12.0]);
}

#[test]
fn a_bad_value_is_named() {
    let link = Link { offset: [0.0; 3], freedom: 0 };
    for (mechanism, link, name) in [
        (Mechanism { parents: &[-1, 1, 0], ..CART }, link, "parents[1]"),
        (Mechanism { row_lengths: &[2, 1, 2], ..CART }, link, "row_lengths[0]"),
        (Mechanism { row_lengths: &[1, 1, 2], ..CART }, link, "length of mass_matrix"),
        (Mechanism { mass_matrix: &[2.0, 1.0, 1.0, 1.0, 1.0], ..CART }, link, "positive definite"),
        (Mechanism { mass_matrix: &[12.0, f64::NAN, 1.0, 1.0, 1.0], ..CART }, link, "mass_matrix"),
        (Mechanism { speeds: &[0.0], ..CART }, link, "length of speeds"),
        (Mechanism { forces: &[f64::INFINITY; 3], ..CART }, link, "forces"),
        (CART, Link { freedom: 3, ..link }, "in row 0, freedom"),
        (CART, Link { offset: [f64::NAN; 3], ..link }, "offset"),
    ] {
        let message = mechanism.solve(&[link]).unwrap_err().to_string();
        assert!(message.contains(name), "{message}");
    }
}
