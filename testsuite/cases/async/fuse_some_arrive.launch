[guarded_rows]
kernel = guarded_rows
n = 0
global = 64
local = 32
src = random(2048, 0, 99)
dst = zeros(1024)

[no_rows]
kernel = no_rows
n = 0
global = 64
local = 32
src = random(2048, 0, 99)
dst = zeros(1024)

[all_arrive]
kernel = no_rows
n = 5
global = 32
local = 32
src = random(2048, 0, 99)
dst = zeros(1024)
