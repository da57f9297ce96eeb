"""Tiny valid files of every text format."""

ASF = """\
:version 1.10
:units
  length 0.45
  angle deg
:root
  order TX TY TZ RX RY RZ
  axis XYZ
  position 0 0 0
  orientation 0 0 0
:bonedata
  begin
    name upper
    direction 1 0 0
    length 2
    axis 0 0 0 XYZ
    dof rx ry rz
  end
  begin
    name lower
    direction 1 0 0
    length 1
    axis 0 0 0 XYZ
    dof rz
  end
:hierarchy
  begin
    root upper
    upper lower
  end
"""

AMC = """\
:DEGREES
1
root 1 2 3 0 0 0
upper 0 0 90
lower 90
2
root 1.5 2 3 10 20 30
upper 40 50 60
lower -20
"""

BVH = """\
HIERARCHY
ROOT base
{
  OFFSET 0 0 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT arm
  {
    OFFSET 2 0 0
    CHANNELS 3 Yrotation Zrotation Xrotation
    End Site
    {
      OFFSET 1 0 0
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.00833
1 2 3 90 0 0 0 90 0
1.5 2 3 10 20 30 40 50 60
"""

TRC = """\
PathFileType\t4\t(X/Y/Z)\tsample.trc
DataRate\tCameraRate\tNumFrames\tNumMarkers\tUnits\tOrigDataRate\tOrigDataStartFrame\tOrigNumFrames
120.0\t120.0\t3\t2\tmm\t120.0\t1\t3
Frame#\tTime\tknee\t\t\ttoe\t\t
\t\tX1\tY1\tZ1\tX2\tY2\tZ2

1\t0.000\t10.0\t20.0\t30.0\t45.5\t50.0\t60.0
2\t0.008\t\t\t\t41.0\t51.0\t61.0
3\t0.017\t12.0\t22.0\t32.0\t42.0\t52.0\t62.0
"""

TABLE = """\
time,head_x,head_y,head_z,Knöchel_x,Knöchel_y,Knöchel_z
0.0,1.5,1702.25,-3.125,10.5,8.25,4.75
0.01,1.75,1702.5,-3.25,,,
0.03,2.0,1703.125,-3.5,11.5,8.75,5.25
"""

PLAIN = """\
1.5 2.25 3.5 -4.25
1.75 2.5 3.25 -4.5
1.25 2.75 3.125 -4.75
"""

DATA3D = "".join(
    " ".join(f"{(row * 7 + column**2) % 90}.5" for column in range(13)) + "\n" for row in range(6)
)

SAMPLES = {"a.amc": AMC, "a.bvh": BVH, "a.trc": TRC, "a.csv": TABLE, "a.txt": PLAIN, "a.data3d.txt": DATA3D}
