[short_copy]
kernel = short_copy
global = 4
local = 4
n = 8
src = random(1024, -99, 99)
dst = zeros(256)
