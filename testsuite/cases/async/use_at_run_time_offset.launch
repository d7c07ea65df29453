[halo]
kernel = halo
global = 4
local = 4
r = 2
tile = scratch(8)
src = random(1024, -99, 99)
dst = zeros(256)

[only_writer]
kernel = only_writer
global = 4
local = 4
n = 16
r = 3
src = random(1024, -99, 99)
dst = zeros(256)
