[sum]
kernel = sum
global = 3
n = 75
in = random(global * 128)
out = random(global * 16)

[address]
kernel = address
global = 3
n = 75
in = random(global * 128)
out = random(global * 16)

[unbracketed]
kernel = unbracketed
global = 3
n = 75
in = random(global * 128)
out = random(global * 16)
