[one_test_is_enough]
kernel = one_test_is_enough
global = 4
local = 4
x = 0.3 | 0.7
src = random(1024, -99, 99)
dst = zeros(256)

[tail_after_a_loop]
kernel = tail_after_a_loop
global = 4
local = 4
n = 135
src = random(1024, -99, 99)
dst = zeros(256)
