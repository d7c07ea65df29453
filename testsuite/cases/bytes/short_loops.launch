[counted]
kernel = counted
global = 2
n = -1 | 0 | 1 | 2 | 3 | 5 | 6 | 9 | 31 | 32 | 33 | 48
in = random(global * 600)
out = zeros(global)

[falling]
kernel = falling
global = 2
n = -1 | 0 | 1 | 2 | 3 | 5 | 6 | 9 | 31 | 32 | 33 | 48
in = random(global * 600)
out = zeros(global)

[narrow]
kernel = narrow
global = 2
n = -1 | 0 | 1 | 2 | 3 | 5 | 6 | 9 | 31 | 32 | 33 | 48
in = random(global * 600)
out = zeros(global)

[wraps_at_end]
kernel = wraps_at_end
global = 2
n = 0 | 3 | 5 | 11
in = random(global * 600)
out = zeros(global)

[inclusive]
kernel = inclusive
global = 2
n = 0 | 3 | 5 | 11
in = random(global * 600)
out = zeros(global)

[by_twos]
kernel = by_twos
global = 2
n = 0 | 3 | 5 | 11
in = random(global * 600)
out = zeros(global)

[tested_after]
kernel = tested_after
global = 2
n = 0 | 3 | 5 | 11
in = random(global * 600)
out = zeros(global)

[two_limits]
kernel = two_limits
global = 2
n = 0 | 3 | 5 | 11
in = random(global * 600)
out = zeros(global)

[checked]
kernel = checked
global = 2
n = 0 | 3 | 5 | 11
in = random(global * 600)
out = zeros(global)

[limit_in_memory]
kernel = limit_in_memory
global = 2
n = 0 | 3 | 5 | 11
in = random(global * 600)
out = zeros(global)

[stores_to_end]
kernel = stores_to_end
global = 2
n = 5
in = random(global * 600)
out = zeros(global * 600)
