//! The order in which nodes can run.

/// Each item after those that it needs, and a loop among those that are left, if any are.
pub(super) fn sorted(needs: &[Vec<usize>]) -> (Vec<usize>, Vec<usize>) {
    let mut waits: Vec<usize> = needs.iter().map(Vec::len).collect();
    let mut users = vec![Vec::new(); needs.len()];
    for (user, needed) in needs.iter().enumerate() {
        needed.iter().for_each(|it| users[*it].push(user));
    }
    let mut order: Vec<usize> = (0..needs.len()).filter(|it| waits[*it] == 0).collect();
    let mut next = 0;
    while let Some(&done) = order.get(next) {
        for &user in &users[done] {
            waits[user] -= 1;
            order.extend((waits[user] == 0).then_some(user));
        }
        next += 1;
    }
    // Whatever is left needs another that is left, so going backwards comes round.
    let (mut way, mut is_on_way) = (Vec::new(), vec![false; needs.len()]);
    let mut item = waits.iter().position(|it| *it > 0);
    while let Some(here) = item.filter(|it| !std::mem::replace(&mut is_on_way[*it], true)) {
        way.push(here);
        item = needs[here].iter().copied().find(|it| waits[*it] > 0);
    }
    let ring = way.into_iter().skip_while(|it| Some(*it) != item);
    (order, ring.collect::<Vec<_>>().into_iter().rev().collect())
}
