[guarded_by_its_count]
kernel = guarded_by_its_count
global = 4
local = 4
n = 1 | 4
src = random(1024, -99, 99)
dst = zeros(256)
