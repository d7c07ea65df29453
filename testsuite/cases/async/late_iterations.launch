[one_iteration]
kernel = one_iteration
global = 32
local = 32
n = 9
src = random(1024, -99, 99)
dst = zeros(256)

[periodic]
kernel = periodic
global = 32
local = 32
n = 17
src = random(1024, -99, 99)
dst = zeros(256)

[masked]
kernel = masked
global = 32
local = 32
n = 10
src = random(1024, -99, 99)
dst = zeros(256)

[in_steps]
kernel = in_steps
global = 32
local = 32
n = 705
src = random(1024, -99, 99)
dst = zeros(256)

[in_a_helper]
kernel = in_a_helper
global = 32
local = 32
n = 14
src = random(1024, -99, 99)
dst = zeros(256)
