//! The warning level of each warning, and which are about nullability, as the C# 14 compiler has
//! them.

/// A warning that is not listed has level 1.
const LEVELS: &[(u32, &[u16])] = &[
    (2, &[108, 114, 162, 164, 251, 252, 253, 278, 279, 280, 435, 436, 437, 440, 458, 464, 469]),
    (2, &[472, 473, 618, 652, 728, 1062, 1064, 1571, 1572, 1587, 1710, 1711, 1734, 1735, 1974]),
    (2, &[3019, 3021, 7022]),
    (3, &[67, 105, 168, 169, 219, 282, 414, 419, 642, 659, 660, 661, 665, 675, 693, 1717, 1718]),
    (3, &[1981, 8321, 8851]),
    (4, &[28, 78, 109, 402, 628, 649, 1573, 1591, 1712, 7035]),
    (5, &[7023, 8073, 8848, 8880, 8881, 8882, 8883, 8884, 8885, 8886, 8887, 8892, 8897, 8898]),
    (5, &[9016, 9017]),
    (6, &[8826]),
    (7, &[8981]),
    (8, &[9123, 9125]),
    (9, &[9270]),
    (10, &[9265]),
];

/// What `nullable` stands for in a list such as `WarningsAsErrors`.
const NULLABLE: &[u16] = &[
    8597, 8600, 8601, 8602, 8603, 8604, 8605, 8607, 8608, 8609, 8610, 8611, 8612, 8613, 8614, 8615,
    8616, 8617, 8618, 8619, 8620, 8621, 8622, 8624, 8625, 8629, 8631, 8633, 8634, 8643, 8644, 8645,
    8655, 8667, 8670, 8714, 8762, 8763, 8764, 8765, 8766, 8767, 8768, 8769, 8770, 8774, 8775, 8776,
    8777, 8819, 8824, 8825, 8847, 9158, 9159, 9264,
];

pub(super) fn level_of(id: &str) -> u32 {
    let Some(number) = number_of(id) else { return 1 };
    LEVELS.iter().find(|(_, numbers)| numbers.contains(&number)).map_or(1, |&(level, _)| level)
}

pub(crate) fn is_about_nullability(id: &str) -> bool {
    number_of(id).is_some_and(|number| NULLABLE.contains(&number))
}

fn number_of(id: &str) -> Option<u16> {
    id.strip_prefix("CS")?.parse().ok()
}
