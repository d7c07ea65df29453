[fixed_size]
kernel = fixed_size
global = 32
local = 32
src = random(1024, -99, 99)
dst = zeros(256)
